#!/usr/bin/env node
// Runs the binary of this platform's package as if it had been started itself.
'use strict';
const {spawn} = require('node:child_process');
const {constants} = require('node:os');
const {name, optionalDependencies} = require('./package.json');

const windows = process.platform === 'win32';

function fail(message) {
  console.error(`${name}: ${message}`);
  process.exit(1);
}

function findBinary() {
  const platform = `${process.platform}-${process.arch}`, holder = `${name}-${platform}`;
  if (!optionalDependencies[holder]) fail(`there is no binary for ${platform}; build it with Go`);
  try {
    const {version} = require(`${holder}/package.json`);
    if (version !== optionalDependencies[holder]) fail(`${holder} is ${version}, not ${optionalDependencies[holder]}; install both again`);
    return require.resolve(`${holder}/${name}${windows ? '.exe' : ''}`);
  } catch {
    return fail(`the package ${holder}, which holds the binary, is missing; install again without --omit=optional`);
  }
}

// A console on Windows tells the child itself, and a signal sent from here would kill it before it has cleaned up.
const signals = windows ? ['SIGINT', 'SIGBREAK', 'SIGHUP'] : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];
for (const signal of signals) process.on(signal, () => windows || child.kill(signal));

// The binary ends when the fourth pipe closes, as it does if this process is killed.
const child = spawn(findBinary(), process.argv.slice(2), windows ? {stdio: 'inherit'} : {
  stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
  env: {...process.env, LEANBROWSER_LAUNCHER_PIPE: '1'},
});
child.on('error', error => fail(`the binary did not start: ${error.message}`));
child.on('exit', (code, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(code ?? 128 + constants.signals[signal]);
});
