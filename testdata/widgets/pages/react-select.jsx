import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import {colours, countries, isOff, searchCities} from '../options.js';
import {mount, useKept} from '../react.js';

const option = label => ({label, value: label, isDisabled: isOff(label)});

function Field({label, as: Tag = Select, labels = [], initial = '', frozen, ...rest}) {
  const [value, set] = useKept(label, initial);
  return <div className="field"><label htmlFor={label}>{label}</label>
    <Tag inputId={label} options={labels.map(option)} value={rest.isMulti ? value.map(option) : value ? option(value) : null}
      onChange={picked => frozen || set(rest.isMulti ? picked.map(each => each.value) : picked.value)} {...rest}/></div>;
}

mount(<>
  <Field label="Country" labels={countries} initial="Nigeria"/>
  <Field label="Colours" labels={colours} initial={['Dark red']} isMulti/>
  <Field label="Size" labels={['Small', 'Medium', 'Large']} isSearchable={false} menuPortalTarget={document.body}/>
  <Field label="City" as={AsyncSelect} loadOptions={text => searchCities(text).then(found => found.map(option))}/>
  <Field label="Frozen" labels={['Guinea-Bissau', 'Guinea']} initial="Guinea-Bissau" frozen/>
</>);
