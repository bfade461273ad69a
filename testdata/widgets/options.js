// "Niger" and "Guinea" are parts of other labels, which a careless match would take.
export const countries = ['Austria', 'Australia', 'Côte d’Ivoire', 'Equatorial Guinea', 'France', 'Germany', 'Guinea-Bissau', 'Guinea', 'Japan', 'Nigeria', 'Niger', 'Peru', 'Spain', 'Zambia'];
export const colours = ['Red', 'Dark red', 'Green', 'Blue', 'Black'];
export const isOff = label => label === 'Peru' || label === 'Black';

/** Asks the test's server, which answers with the cities that hold the text. */
export const searchCities = text => fetch('/cities?q=' + encodeURIComponent(text)).then(response => response.json());

/** A labelled native select, for a library to replace. */
export const selectField = (id, label, labels, {multiple, chosen} = {}) => `<div class="field"><label for="${id}">${label}</label>
  <select id="${id}" style="width: 100%" ${multiple ? 'multiple' : ''}>${multiple ? '' : '<option value="">Choose</option>'}
  ${labels.map(each => `<option ${isOff(each) ? 'disabled' : ''} ${each === chosen ? 'selected' : ''}>${each}</option>`).join('')}</select></div>`;

/** The fields that each select library is given. */
export const selectFields = selectField('country', 'Country', countries, {chosen: 'Nigeria'})
  + selectField('colours', 'Colours', colours, {multiple: true, chosen: 'Dark red'})
  + selectField('size', 'Size', ['Small', 'Medium', 'Large'])
  + selectField('city', 'City', [])
  + selectField('frozen', 'Frozen', ['Guinea-Bissau', 'Guinea'], {chosen: 'Guinea-Bissau'});
