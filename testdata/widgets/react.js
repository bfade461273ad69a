// What the pages share.
import {useState} from 'react';
import {flushSync} from 'react-dom';
import {createRoot} from 'react-dom/client';

/** Draws a React page before the load event. */
export const mount = app => flushSync(() => createRoot(root).render(app));

/** A piece of React state that the test can ask for. */
export function useKept(name, initial) {
  const [value, set] = useState(initial);
  state[name] = () => value;
  return [value, set];
}
