import * as Select from '@radix-ui/react-select';
import {countries, isOff} from '../options.js';
import {mount, useKept} from '../react.js';

function App() {
  const [value, set] = useKept('Country', 'Nigeria');
  // In a form it adds a native select of its own. Its list opens over its button.
  return <form style={{marginTop: 200}}><label htmlFor="country">Country</label>
    <Select.Root name="country" value={value} onValueChange={set}>
      <Select.Trigger id="country"><Select.Value/><Select.Icon/></Select.Trigger>
      <Select.Portal><Select.Content style={{background: 'white'}}><Select.Viewport>
        {countries.map(each => <Select.Item key={each} value={each} disabled={isOff(each)}><Select.ItemText>{each}</Select.ItemText></Select.Item>)}
      </Select.Viewport></Select.Content></Select.Portal>
    </Select.Root></form>;
}
mount(<App/>);
