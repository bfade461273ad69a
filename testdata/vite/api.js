import {json} from 'node:stream/consumers';

const PRODUCTS = [{name: 'Teapot', price: {cents: 2400}}, {name: 'Kettle', price: {cents: 3100}}, {name: 'Sample'}];

export async function api(request, response) {
  const reply = (status, body) => response.writeHead(status, {'Content-Type': 'application/json'}).end(JSON.stringify(body));
  const user = /user=(\w+)/.exec(request.headers.cookie ?? '')?.[1] ?? null;
  switch (`${request.method} ${request.url}`) {
    case 'GET /products':
      return reply(200, PRODUCTS);
    case 'GET /session':
      return reply(200, {user});
    case 'POST /session': {
      const {name} = await json(request);
      response.setHeader('Set-Cookie', `user=${encodeURIComponent(name)}; Path=/; HttpOnly`);
      return reply(200, {user: name});
    }
    case 'POST /orders':
      return Number.isInteger((await json(request)).quantity) ? reply(201, {}) : reply(422, {error: 'quantity must be a number'});
    default:
      return reply(404, {});
  }
}
