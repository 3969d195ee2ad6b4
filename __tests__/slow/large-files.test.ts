// The peak memory of the action's own process, from before a large file exists until it has been pushed.
import { expect, test } from '@jest/globals';
