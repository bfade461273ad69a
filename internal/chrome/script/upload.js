// The page's side of an upload.
import {fieldFor} from './entry.js';
import {anyId} from './refs.js';
import {roleOf} from './roles.js';

/** The file input that a target stands for. @param {{id: number}} target */
function inspectUpload({id}) {
  const el = fieldFor(id, each => roleOf(each) === 'file');
  return el instanceof HTMLInputElement ? {id: anyId(el), multiple: el.multiple, disabled: el.matches(':disabled')} : {};
}

export const uploadAPI = {inspectUpload};
