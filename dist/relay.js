#!/usr/bin/env node
require('./index.js').start('relay', __dirname);
