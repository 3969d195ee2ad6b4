// TRX, the report of .NET's test platform. Results and the tests that they belong to are in separate lists.
import { readXml, type Attributes, type XmlSource } from './xml-stream.js';

export interface TrxCase {
  /** The file name of the assembly, and the framework that it was built for where its folder tells. */
  assembly: string;
  /** With its namespace. */
  className: string;
  /** With any arguments. Some frameworks put the class in front. */
  name: string;
  outcome: string;
  message: string;
  stack: string;
  /** The run that it belongs to ended before its last test. */
  isAborted: boolean;
}

const MAX_CASES = 1_000_000;
const MAX_TEXT = 20_000;

/** Nothing if the text is not a whole report. */
export async function parseTrx(xml: XmlSource): Promise<TrxCase[] | undefined> {
  const results: { attributes: Attributes; message: string; stack: string; hasRows?: boolean }[] = [];
  const methods = new Map<string | undefined, Attributes>();
  const open: { tag: string; attributes: Attributes }[] = [];
  let isAborted = false;

  const enter = (tag: string, attributes: Attributes): boolean => {
    const [parent, result] = [open.at(-1), results.at(-1)];
    if (results.length > MAX_CASES || (!parent && tag !== 'TestRun')) throw new Error('Not TRX');
    open.push({ tag, attributes });
    if (tag === 'UnitTestResult') results.push({ attributes, message: '', stack: '' });
    if (tag === 'InnerResults' && result) result.hasRows = true;
    if (tag === 'TestMethod') methods.set(parent?.attributes.id, attributes);
    return parent?.tag === 'ErrorInfo' || parent?.tag === 'RunInfo';
  };
  const addText = (text: string): void => {
    const [tag, result] = [open.at(-1)?.tag, results.at(-1)];
    const field = tag === 'Message' ? 'message' : 'stack';
    if (tag === 'Text') isAborted ||= /test run was (aborted|cancell?ed)|Aborting test run/i.test(text);
    else if (result) result[field] = (result[field] + text).slice(0, MAX_TEXT);
  };
  if (!(await readXml(xml, { open: enter, close: () => open.pop(), text: addText }))) return undefined;

  return results
    .filter(({ hasRows }) => !hasRows)
    .map(({ attributes: { testId, testName = '', outcome = '' }, message, stack }) => {
      const { codeBase = '', className = '' } = methods.get(testId) ?? {};
      const parts = codeBase.split(/[\\/]/);
      const assembly = [parts.at(-1), parts.findLast((part) => /^net(coreapp)?\d/.test(part))]
        .filter(Boolean)
        .join(' ');
      return { assembly, className: className.replace(/,.*/, ''), name: testName, outcome, message, stack, isAborted };
    });
}
