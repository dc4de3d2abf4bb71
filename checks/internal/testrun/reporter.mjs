// A reporter for `node --test` that writes jest's JSON. Node's own reporters
// do not say which file a passing test is in.

import { inspect } from "node:util";

/**
 * @typedef {{ancestorTitles: string[], title: string, status: string, failureMessages: string[], location: {line?: number}}} Test
 * @typedef {{name: string, status: string, message: string, assertionResults: Test[]}} Suite
 */

/**
 * @param {AsyncIterable<import("node:test/reporters").TestEvent>} events
 * @returns {AsyncGenerator<string>}
 */
export default async function* report(events) {
  /** @type {Map<string, Suite>} */
  const suites = new Map();
  /** @type {string[]} */
  const titles = [];
  for await (const { type, data } of events) {
    if (!data?.file) continue;
    const suite = suites.get(data.file) ?? { name: data.file, status: "passed", message: "", assertionResults: [] };
    suites.set(data.file, suite);
    if (type === "test:stderr") suite.message += data.message;
    if (type === "test:start") titles[data.nesting] = data.name;
    if (type !== "test:pass" && type !== "test:fail") continue;

    const skipped = Boolean(data.skip || data.todo);
    const status = skipped ? "skipped" : type === "test:pass" ? "passed" : "failed";
    const error = data.details?.error?.cause ?? data.details?.error;
    if (data.nesting === 0 && data.file.endsWith(data.name) && /\.[cm]?[jt]sx?$/.test(data.name)) {
      suite.status = status;
    } else if (data.details?.type !== "suite" || status !== "passed") {
      suite.assertionResults.push({
        ancestorTitles: titles.slice(0, data.nesting),
        title: data.name,
        status,
        failureMessages: error ? [typeof error.stack === "string" ? error.stack : inspect(error)] : [],
        location: { line: data.line },
      });
    }
  }
  yield JSON.stringify({ testResults: [...suites.values()] });
}
