import { Command } from 'commander';

export async function main(distDir: string): Promise<number> {
  let exitCode = 0;
  const program = new Command('patchbay');
  program
    .command('demo')
    .description('Run the real action on a small buggy project, against a stand-in for GitHub.')
    .option('--live', 'use the real model, with the key in ANTHROPIC_API_KEY', false)
    .action(async ({ live }: { live: boolean }) => {
      const { runDemo } = await import('./demo/demo.js');
      exitCode = await runDemo({ distDir, live, env: process.env, write: (text) => void process.stdout.write(text) });
    });
  await program.parseAsync();
  return exitCode;
}
