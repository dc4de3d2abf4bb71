// Package gate holds the vocabulary of a judgement (rules, findings, results
// and the report) and the one pure function that gives the verdict. It does no
// I/O.
package gate
