import {FixedSizeList} from 'react-window';
import {mount, useKept} from '../react.js';

function App() {
  const [deleted, set] = useKept('deleted', []);
  // Keys that repeat make React give a row's elements to another row.
  return <FixedSizeList height={400} width={600} itemCount={300} itemSize={40} itemKey={index => index % 20}>{
    ({index, style}) => <div style={{...style, display: 'flex', gap: 20}}>
      <span>Order {index + 1}</span><span>{index % 2 ? 'Paid' : 'Open'}</span><button onClick={() => set([...deleted, index + 1])}>Delete</button>
    </div>
  }</FixedSizeList>;
}
mount(<App/>);
