<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gauntlet" tests="7" failures="0" errors="0" skipped="3">
  <testsuite name="contract" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="contract" classname="gauntlet.contract" time="0"></testcase>
  </testsuite>
  <testsuite name="lowered-bar" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="lowered-bar" classname="gauntlet.lowered-bar" time="0"></testcase>
  </testsuite>
  <testsuite name="secrets" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="secrets" classname="gauntlet.secrets" time="0"></testcase>
  </testsuite>
  <testsuite name="proof" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="grep 42 answer.txt" classname="gauntlet.proof" time="0.018">
      <system-out>It is 42.</system-out>
    </testcase>
  </testsuite>
  <testsuite name="headers" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="headers" classname="gauntlet.headers" time="0">
      <skipped message="the contract names no web app"></skipped>
    </testcase>
  </testsuite>
  <testsuite name="viewports" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="viewports" classname="gauntlet.viewports" time="0">
      <skipped message="the contract names no web app"></skipped>
    </testcase>
  </testsuite>
  <testsuite name="trials" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="trials" classname="gauntlet.trials" time="0">
      <skipped message="there are no trials in .gauntlet/trials"></skipped>
    </testcase>
  </testsuite>
</testsuites>
