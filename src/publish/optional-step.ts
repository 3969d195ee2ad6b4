import { stepFailed, type OptionalStep } from '../report/publish-errors.js';

/** Runs a step whose failure is explained to the user and undoes nothing. Returns whether it succeeded. */
export async function tryStep(
  step: OptionalStep,
  explanations: string[],
  action: () => Promise<unknown>,
): Promise<boolean> {
  try {
    await action();
    return true;
  } catch (error) {
    explanations.push(stepFailed(step, error));
    return false;
  }
}
