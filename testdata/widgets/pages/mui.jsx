import {Autocomplete, Button, Checkbox, Dialog, DialogActions, DialogContent, DialogTitle, FormControl, FormControlLabel, FormLabel,
  InputLabel, MenuItem, Radio, RadioGroup, Select, Slider, Stack, Switch, TextField} from '@mui/material';
import {useState} from 'react';
import {colours, countries, isOff, searchCities} from '../options.js';
import {mount, useKept} from '../react.js';

function Menu({label, labels, initial = '', frozen, ...rest}) {
  const [value, set] = useKept(label, initial);
  return <FormControl fullWidth size="small"><InputLabel id={label}>{label}</InputLabel>
    <Select labelId={label} label={label} value={value} onChange={event => frozen || set(event.target.value)} {...rest}>
      {labels.map(each => <MenuItem key={each} value={each} disabled={isOff(each)}>{each}</MenuItem>)}
    </Select></FormControl>;
}

function Complete({label, initial = null, ...rest}) {
  const [value, set] = useKept(label, initial);
  return <Autocomplete size="small" value={value} onChange={(_, picked) => set(picked)} getOptionDisabled={isOff} renderInput={params => <TextField {...params} label={label}/>} {...rest}/>;
}

function Toggle({label, as: Tag}) {
  const [on, set] = useKept(label, false);
  return <FormControlLabel label={label} control={<Tag checked={on} onChange={event => set(event.target.checked)}/>}/>;
}

function App() {
  const [cities, setCities] = useState([]), [open, setOpen] = useState(false), [draft, setDraft] = useState('Untitled');
  const [volume, setVolume] = useKept('Volume', 30), [, setSaved] = useKept('saved', ''), [speed, setSpeed] = useKept('Delivery', 'Standard');
  return <Stack spacing={2}>
    <Menu label="Country" labels={countries} initial="Nigeria"/>
    <Menu label="Colours" labels={colours} initial={['Dark red']} multiple/>
    <Menu label="Size" labels={['Small', 'Medium', 'Large']}/>
    <Complete label="City" options={cities} filterOptions={all => all} onInputChange={(_, text) => searchCities(text).then(setCities)}/>
    <Menu label="Frozen" labels={['Guinea-Bissau', 'Guinea']} initial="Guinea-Bissau" frozen/>
    <Complete label="Destination" options={countries} initial="Nigeria"/>
    <Complete label="Tags" options={colours} initial={['Dark red']} multiple/>
    <Slider aria-label="Volume" value={volume} step={5} onChange={(_, value) => setVolume(value)}/>
    <div><Toggle label="Dark mode" as={Switch}/><Toggle label="I agree" as={Checkbox}/></div>
    <FormControl><FormLabel id="speed">Delivery</FormLabel>
      <RadioGroup row aria-labelledby="speed" value={speed} onChange={event => setSpeed(event.target.value)}>
        {['Standard', 'Express'].map(each => <FormControlLabel key={each} value={each} label={each} control={<Radio/>}/>)}
      </RadioGroup></FormControl>
    <Button onClick={() => setOpen(true)}>Rename</Button>
    <Dialog open={open} onClose={() => setOpen(false)}>
      <DialogTitle>Rename the project</DialogTitle>
      <DialogContent><Stack spacing={2} mt={1}>
        <TextField label="Title" value={draft} onChange={event => setDraft(event.target.value)}/>
        <Menu label="Labels" labels={colours} initial={[]} multiple/>
      </Stack></DialogContent>
      <DialogActions><Button onClick={() => { setSaved(draft); setOpen(false); }}>Rename</Button></DialogActions>
    </Dialog>
  </Stack>;
}
mount(<App/>);
