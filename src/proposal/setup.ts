// What a search for a project's commands found, as plain data, and the settings file that comes of it.
import * as z from 'zod';
import type { Store } from '../git/store.js';
import { withSettings, writtenSettingsSchema, type WrittenSettings } from '../settings/rewrite.js';
import { SETTINGS_FILE } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import { testListSchema } from '../verify/evidence.js';

const amount = z.number().nonnegative();

const acceptedSchema = z.object({
  settings: writtenSettingsSchema,
  installMs: amount,
  verifyMs: amount,
  passed: amount,
  skipped: amount,
  oldFailures: testListSchema,
  /** The file that was broken, and how many of the tests that had passed then failed, or no longer ran. */
  broken: z.object({ file: z.string(), failed: amount, notRun: amount }),
  /** CI's checks that `verify` does not run. */
  uncovered: z.array(z.object({ source: z.string(), command: z.string() })),
});
export type AcceptedSetup = z.infer<typeof acceptedSchema>;

const refusedSchema = z.object({
  install: z.array(z.string()),
  verify: z.array(z.string()),
  /** Completes "It was refused because …". */
  reason: z.string(),
});

/** What CI has and this machine lacks: lines of YAML for the workflow, and ports for the setting `services`. */
const lackingSchema = z.object({ steps: z.string(), services: z.string(), ports: z.array(z.int()) });
export type Lacking = z.infer<typeof lackingSchema>;

export const setupSchema = z.object({
  /** The last that was. */
  accepted: acceptedSchema.optional(),
  refused: z.array(refusedSchema),
  lacking: lackingSchema.optional(),
});
export type SetupResult = z.infer<typeof setupSchema>;

/** Empty if there is no such file. */
export async function settingsTextAt(store: Store, commit: string): Promise<string> {
  if ((await store.entryAt(commit, SETTINGS_FILE))?.mode === '120000')
    throw new UserError(`${SETTINGS_FILE} is a symbolic link, which Patchbay does not rewrite. Make it a plain file.`);
  return (await store.fileAt(commit, SETTINGS_FILE))?.toString() ?? '';
}

export async function treeWithSettings(store: Store, commit: string, settings: WrittenSettings): Promise<string> {
  const text = withSettings(await settingsTextAt(store, commit), settings);
  const [oid = ''] = await store.writeBlobs([Buffer.from(text)]);
  const mode = (await store.entryAt(commit, SETTINGS_FILE))?.mode ?? '100644';
  return store.treeWith(commit, [{ path: SETTINGS_FILE, after: { mode, oid } }]);
}
