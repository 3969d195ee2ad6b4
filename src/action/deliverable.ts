import { findObstacle } from '../publish/obstacles.js';
import { isQuestion } from '../task/command.js';
import { UserError } from '../text/errors.js';
import type { Connections, Repo } from './connections.js';
import { mayWrite } from './context.js';
import type { Prepared } from './prepare.js';

/** Throws if it is known already that the work would have nowhere to go. */
export async function ensureDeliverable(
  { action, github }: Connections,
  { remote }: Repo,
  { target, work, context }: Prepared,
): Promise<void> {
  const delivery = { target, isQuestion: isQuestion(work.command, context.request.text), isOwnToken: mayWrite(action) };
  const obstacle = await findObstacle(github, remote, delivery);
  if (obstacle) throw new UserError(obstacle);
}
