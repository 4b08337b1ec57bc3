"""The course as a book, built from the notebooks' stored outputs."""

import sys
from importlib import resources
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

project = html_title = "Resampling and simulation"
author = "the resampling-course authors"
html_show_copyright = False
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "course_pages"]

nb_execution_mode = "off"
nb_merge_streams = True
nb_code_prompt_show = "Show the code"
nb_code_prompt_hide = "Hide the code"
myst_enable_extensions = ["dollarmath", "deflist"]
myst_heading_anchors = 3

default_role = "code"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
napoleon_use_ivar = True

html_theme = "sphinx_book_theme"
html_theme_options = {"navbar_persistent": [], "use_fullscreen_button": False}
html_use_index = False
package = resources.files("resampling_course")
lab_scripts = package / "jupyter/labextensions/resampling-course/scripts"
html_static_path = [
    "_static",
    str(package / "templates/interactive.css"),
    str(lab_scripts / "veil.css"),
    str(lab_scripts / "veil.js"),
]
html_css_files = ["course.css", "interactive.css", "veil.css"]
html_js_files = ["veil.js", "questions.js", "search.js"]
html_math_renderer = "svg"
