#!/usr/bin/env node
import { start } from './index.js';
await start('action', import.meta.dirname);
