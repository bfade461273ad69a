import {OTPInput} from 'input-otp';
import OtpBoxes from 'react-otp-input';
import {mount, useKept} from '../react.js';

function Text({label, initial = '', accept = text => text, as: Tag = 'input', ...rest}) {
  const [value, set] = useKept(label, initial);
  return <div className="field"><label>{label} <Tag value={value} onChange={event => set(accept(event.target.value, value))} {...rest}/></label></div>;
}

function App() {
  const [news, setNews] = useKept('Newsletter', false), [plan, setPlan] = useKept('Plan', 'free');
  const [coupon, setCoupon] = useKept('Coupon', ''), [boxes, setBoxes] = useKept('boxes', '987654'), [slots, setSlots] = useKept('slots', '');
  return <>
    <Text label="Name" initial="Old name"/>
    <Text label="Shout" accept={text => text.toUpperCase()}/>
    <Text label="Locked" initial="fixed" accept={(_, old) => old}/>
    <Text label="Short" accept={text => text.slice(0, 5)}/>
    <Text label="Quantity" initial={1} type="number" accept={text => Math.min(Number(text), 99)}/>
    <Text label="Born" type="date"/>
    <Text label="Volume" initial="10" type="range"/>
    <Text label="Notes" initial="old" as="textarea"/>
    <div className="field"><label>Coupon <input value={coupon} onChange={event => setCoupon(event.target.value)} onKeyUp={() => setTimeout(() => setCoupon(''), 200)}/></label></div>
    <div className="field"><label><input type="checkbox" checked={news} onChange={event => setNews(event.target.checked)}/> Newsletter</label></div>
    <div className="field"><label><input type="checkbox" checked={false} onChange={() => {}}/> Stubborn</label></div>
    <div className="field"><label>Plan <select value={plan} onChange={event => event.target.value !== 'gold' && setPlan(event.target.value)}>
      <option value="free">Free</option><option value="pro">Pro</option><option value="gold">Gold</option>
    </select></label></div>
    <div className="field"><label>Code from the text message</label><OtpBoxes value={boxes} onChange={setBoxes} numInputs={6} renderInput={props => <input {...props}/>}/></div>
    <div className="field"><label htmlFor="slots">Code from the app</label>
      <OTPInput id="slots" maxLength={6} pattern="^\d+$" value={slots} onChange={setSlots}
        render={({slots}) => slots.map((slot, i) => <div key={i} style={{width: 40, height: 40, border: '1px solid'}}>{slot.char}</div>)}/>
    </div>
  </>;
}
mount(<App/>);
