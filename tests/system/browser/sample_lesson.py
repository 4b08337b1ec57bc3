"""A short lesson that holds one of everything that a page must show."""

import base64
import io

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from resampling_course.refresh import refresh

QUESTION = """**Choose one before you go on.** What do more resamples do to the interval?

<details><summary>It shrinks by $\\sqrt{10}$, so that $p < 0.05$.</summary>

**No.** Its width comes from the number of patients, $n$.

</details>

<details><summary>Its ends settle down.</summary>

**Yes.** Only the Monte Carlo error falls.

</details>

<details><summary>It holds more of <code>days</code>.</summary>

**No.** It is about a mean.

</details>"""
FOLDED = """# Draw the line
secret_plumbing = hp.axes("A line")
secret_plumbing.plot([1, 2, 4])
print("The slope is printed.")
hp.show("A rising line.")"""
SLIDER = """def draw(n=2, shape="flat"):
    hp.axes(f"{n} {shape}").plot([0, n if shape == "steep" else 1 / n])

hp.slider(draw, "A gentle line.", n=[1, 2, 4], shape=["flat", "steep"])"""
ANIMATION = 'hp.watch([16, 23, 38, 94, 99, 141, 197], label="survival (days)", rng=1)'


def write_sample_lesson(path):
    Image.new("RGB", (40, 20), "teal").save(pasted := io.BytesIO(), "png")
    attachments = {"my sketch.png": {"image/png": base64.b64encode(pasted.getvalue()).decode()}}
    slide = {"slideshow": {"slide_type": "slide"}}
    cells = [
        new_markdown_cell("# A sample", metadata=slide),
        new_code_cell("import helpers as hp\nhp.set_up()"),
        new_markdown_cell(QUESTION, metadata={"tags": ["question"]}),
        new_markdown_cell("## No longer veiled"),
        new_code_cell(FOLDED, metadata={"tags": ["hide-input"]}),
        new_code_cell(SLIDER),
        new_code_cell(ANIMATION),
        new_markdown_cell(
            "![A sketch](attachment:my%20sketch.png)", attachments=attachments, metadata=slide
        ),
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)
    refresh(path)
    return path


def skip_questions(page):
    """Lifts every veil of a lesson that has loaded, in JupyterLab or on the site."""
    buttons = page.locator(".unanswered > .veil-notice button")
    buttons.evaluate_all("all => all.forEach(button => button.click())")
