import Sortable from 'sortablejs';

function addList(name, items, options) {
  root.insertAdjacentHTML('beforeend', `<h3>${name}</h3><div style="min-height: 40px">${items.map(item => `<div data-id="${item}" style="padding: 8px; border: 1px solid">${item}</div>`).join('')}</div>`);
  const list = new Sortable(root.lastElementChild, {animation: 150, ...options});
  state[name] = () => list.toArray().join(' ');
}
addList('Native', ['Apple', 'Banana', 'Cherry', 'Damson'], {group: 'fruit'});
addList('Basket', ['Elder'], {group: 'fruit'});
addList('Fallback', ['Ant', 'Bee', 'Cat', 'Dog'], {forceFallback: true});
