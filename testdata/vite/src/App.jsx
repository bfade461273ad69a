import {useEffect, useState, useSyncExternalStore} from 'react';
import {total} from './money.ts';
import {store} from './store.js';

const post = (path, body) => fetch(path, {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(body)});

function Account() {
  const [user, setUser] = useState(null);
  const show = async response => setUser((await response.json()).user);
  useEffect(() => void fetch('/api/session').then(show), []);
  if (user) return <p>Signed in as {user}</p>;
  return (
    <form action={form => post('/api/session', {name: form.get('name')}).then(show)}>
      <label>Name <input name="name" /></label> <button>Sign in</button>
    </form>
  );
}

function Products() {
  const [{products, problem}, setList] = useState({});
  const load = () => fetch('/api/products').then(
    async response => setList(response.ok ? {products: await response.json()} : {problem: 'The shop is having trouble'}),
    () => setList({problem: 'You are offline'}));
  useEffect(() => void load(), []);
  return (
    <section>
      <h2>Products</h2>
      <button onClick={load}>Refresh</button>
      {problem && <p role="alert">{problem}</p>}
      {products?.length === 0 && <p>Nothing is for sale</p>}
      <ul>{products?.map(product => <li key={product.name}>{product.name} <button onClick={() => store.add(product)}>Add</button></li>)}</ul>
    </section>
  );
}

function Cart() {
  const {cart} = useSyncExternalStore(store.subscribe, store.getState);
  const [status, setStatus] = useState('');
  // BUG: the quantity is sent as text.
  const order = async () => setStatus((await post('/api/orders', {quantity: `${cart.length}`})).ok ? 'Ordered' : 'Something went wrong');
  return (
    <section className="cart">
      <h2>{cart.length} in the cart</h2>
      {/* BUG: no label. */}
      <input className="coupon" />
      <button onClick={() => setStatus(`Total ${total(cart)}`)}>Add up</button>
      <button className="primary" onClick={order}>Order</button>
      <p role="status">{status}</p>
    </section>
  );
}

export function App() {
  return (
    <main>
      <h1>Tea shop</h1>
      <p className="promo">Free delivery this week</p>
      <Account />
      <Products />
      <Cart />
    </main>
  );
}
