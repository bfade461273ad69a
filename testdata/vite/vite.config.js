// A shop with planted bugs, each marked BUG, which e2e/developer_apps_test.go finds.
import react from '@vitejs/plugin-react';
import {api} from './api.js';

export default {
  plugins: [react(), {
    name: 'api',
    configureServer: server => void server.middlewares.use('/api', api),
    configurePreviewServer: server => void server.middlewares.use('/api', api),
  }],
  cacheDir: '.vite',
  build: {sourcemap: true},
};
