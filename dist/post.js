#!/usr/bin/env node
require('./index.js').start('post', __dirname);
