# conda env create -f environment.yml; conda activate resampling-course; resampling-course start
name: resampling-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.16
  - formulaic
  - hypothesis
  - ipywidgets
  - jupyterlab>=4.3,<5
  - lazy-loader
  - matplotlib-base
  - nbval
  - numpy
  - openpyxl
  - pandas
  - pytest-xdist
  - scikit-learn
  - scipy
  - statsmodels
  - tqdm
  - pip
  - pip:
      - -e .
