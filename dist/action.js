#!/usr/bin/env node
require('./index.js').start('action', __dirname);
