/** Adds a labelled input to the page. */
export function addInput(label, value = '') {
  const id = label.replaceAll(' ', '-');
  root.insertAdjacentHTML('beforeend', `<div class="field"><label for="${id}">${label}</label><input id="${id}" value="${value}"></div>`);
  return document.getElementById(id);
}

/** Adds a box for a widget under a caption that markup does not tie to it, as most pages do. */
export function addBox(label) {
  root.insertAdjacentHTML('beforeend', `<div class="field"><label>${label}</label><div></div></div>`);
  return root.lastElementChild.lastElementChild;
}
