#!/usr/bin/env node
import { start } from './index.js';
await start('plugin-host', import.meta.dirname);
