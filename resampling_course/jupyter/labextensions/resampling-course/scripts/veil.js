// Veils what follows an unanswered question, in JupyterLab and on the site. It only sets classes
// and adds a button, so no notebook is changed.
//
// `listParts` gives the page in order, as { node, endsVeil, question }. `question` is a name under
// which the answer is remembered, and is empty for any other part.
function courseVeil(root, listParts) {
  const PREFIX = "resampling-course:answered:";
  const answered = new Map();

  function isAnswered(question) {
    try {
      return answered.get(question) ?? localStorage.getItem(PREFIX + question) !== null;
    } catch {
      return false; // the browser forbids storage
    }
  }

  function setAnswered(question, isSet) {
    answered.set(question, isSet);
    draw();
    try {
      if (isSet) localStorage.setItem(PREFIX + question, "yes");
      else localStorage.removeItem(PREFIX + question);
    } catch {
      // Without storage, the choice lasts until the page is closed.
    }
  }

  function questionAround(element) {
    return listParts().find((part) => part.question && part.node.contains(element));
  }

  // One button both skips and asks again, so that the keyboard's focus has somewhere to stay.
  function press(event) {
    if (event.detail > 1) return; // a double click would undo itself
    const { node, question } = questionAround(event.target);
    for (const option of node.querySelectorAll("details")) option.open = false;
    setAnswered(question, !isAnswered(question));
  }

  function addNotice(node) {
    const notice = document.createElement("div");
    notice.className = "veil-notice";
    notice.innerHTML = `<span>What follows may give the answer away, so it is hidden until you
      choose an option.</span> <button type="button"></button>`;
    notice.lastChild.addEventListener("click", press);
    return node.appendChild(notice);
  }

  function drawNotice(node, isWanted, isWaiting) {
    const notice = node.querySelector(":scope > .veil-notice");
    if (!isWanted) return notice?.remove();
    const button = (notice ?? addNotice(node)).lastChild;
    const text = isWaiting ? "Skip this question" : "Ask me again";
    if (button.textContent !== text) button.textContent = text;
  }

  function draw() {
    const parts = listParts();
    let isVeiled = false;
    parts.forEach(({ node, endsVeil, question }, index) => {
      const isWaiting = Boolean(question) && !isAnswered(question);
      const next = parts[index + 1];
      if (endsVeil) isVeiled = false;
      node.classList.toggle("veiled", isVeiled);
      node.classList.toggle("unanswered", isWaiting);
      drawNotice(node, question && next && !next.endsVeil, isWaiting);
      if (isWaiting) isVeiled = true;
    });
  }

  // Shows an element for this visit only, since following a link answers no question.
  function uncover(element) {
    const parts = listParts();
    let index = parts.findIndex((part) => part.node.contains(element));
    while (index > 0 && !parts[index].endsVeil) {
      index -= 1;
      if (parts[index].question) answered.set(parts[index].question, true);
    }
    draw();
  }

  function noteChoice(event) {
    const part = event.target.open && questionAround(event.target);
    if (part) setAnswered(part.question, true);
  }

  root.addEventListener("toggle", noteChoice, true); // it doesn't bubble
  draw();
  return { draw, uncover };
}
