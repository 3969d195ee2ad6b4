#!/usr/bin/env node
require('./index.js').start('plugin-host', __dirname);
