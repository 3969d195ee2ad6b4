#!/usr/bin/env node
require('./index.js').start('cli', __dirname);
