import type { GitHub } from '../github/client.js';
import { isBot, type User } from '../github/pulls.js';
import { canWrite } from '../github/repository.js';

/** A bot must be named. Its name never lets in a person who has the same login without `[bot]`. */
export async function mayAsk(github: GitHub, actor: User, allowedBots: readonly string[]): Promise<boolean> {
  const login = actor.login.toLowerCase();
  if (isBot(actor)) return allowedBots.some((name) => name.toLowerCase() === login);
  return canWrite(github, actor.login);
}
