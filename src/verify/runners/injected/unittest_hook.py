# Becomes part of sitecustomize.py.
# Django's parallel workers replay their events on the parent's result, so only that one is listened to.
import os
import sys

from sitecustomize import PATCHES, Log, from_root, quietly, without_addresses


class Listener(object):
    def __init__(self, log, result):
        self.log, self.result = log, result
        self.failed, self.running, self.files, self.folders = set(), set(), {}, [os.path.abspath(p) for p in sys.path]

    def file_of(self, module):
        if module not in self.files:
            stems = [os.path.join(folder, *module.split(".")) for folder in self.folders]
            guesses = [stem + end for stem in stems for end in (".py", os.sep + "__init__.py")]
            file = getattr(sys.modules.get(module), "__file__", None) or next(filter(os.path.isfile, guesses), None)
            self.files[module] = file and from_root(file)
        return self.files[module]

    def record(self, test, status, message=None, label=""):
        test = getattr(test, "test_case", test) if type(test).__name__ == "_SubTest" else test
        name, module = test.id(), type(test).__module__
        if module == "unittest.loader":
            name = module = test._testMethodName
            status = "not_loaded" if status == "failed" else status
        elif type(test).__name__ == "_ErrorHolder":
            # As in "setUpClass (package.module.Class)".
            hook, _, owner = name.rstrip(")").partition(" (")
            name, module = owner + "." + hook, owner.rpartition(".")[0] if hook.endswith("Class") else owner
            status = "unfinished" if status == "failed" else status
        if hasattr(test, "_dt_test"):
            file = test._dt_test.filename and from_root(test._dt_test.filename)
        else:
            file = self.file_of(module)
        # A subtest from a parallel worker shows unittest's marker for "no message" as its message.
        name = without_addresses(name + label).replace(" [<object object>]", "")
        self.log.result("%s %s" % (file, name) if file else name, name, file, status, message)

    def fail(self, test, error, label=""):
        status = "not_loaded" if issubclass(error[0], (ImportError, SyntaxError)) else "failed"
        if label or test.id() not in self.failed:
            self.record(test, status, ("%s: %s" % (error[0].__name__, quietly(str)(error[1])))[:2000], label)
        if not label:
            self.failed.add(test.id())

    def startTest(self, test):
        self.running.add(test.id())
        if test.id() not in self.failed:
            self.record(test, "unfinished", "The process ended during this test.")

    def finish(self, test, status):
        self.running.discard(test.id())
        if test.id() not in self.failed:
            self.record(test, status)

    def addSuccess(self, test):
        self.finish(test, "passed")

    def addSkip(self, test, reason=None):
        if type(test).__name__ != "_SubTest":
            self.finish(test, "skipped")

    addExpectedFailure = addSkip

    def addError(self, test, err):
        self.fail(test, err)

    addFailure = addError

    def addUnexpectedSuccess(self, test):
        self.failed.add(test.id())
        self.record(test, "failed", "It passed, but is marked as an expected failure.")

    def addSubTest(self, test, subtest, err):
        if err:
            self.fail(test, err)
            self.fail(test, err, subtest.id()[len(test.id()):])

    def stopTest(self, test):
        # A test whose subtest was skipped gets no result of its own. Nor does one that was interrupted.
        if test.id() in self.running and sys.exc_info()[0] is None:
            self.finish(test, "skipped")

    def stopTestRun(self):
        error = sys.exc_info()[1]
        if error:
            self.log.result("unittest", "unittest", None, "unfinished", repr(error)[:2000])
        self.log.end(error or self.result.shouldStop)

    def listen(self, name):
        original, listener = getattr(self.result, name), quietly(getattr(self, name))

        def method(*args, **kwargs):
            listener(*args, **kwargs)
            return original(*args, **kwargs)

        setattr(self.result, name, method)


def patch_unittest(module):
    @quietly
    def attach(result):
        log = Log.start()
        if log:
            listener = Listener(log, result)
            for name in dir(Listener):
                if name.startswith(("add", "start", "stop")):
                    listener.listen(name)

    def startTestRun(self):
        attach(self)
        return super(module.TextTestResult, self).startTestRun()

    module.TextTestResult.startTestRun = startTestRun


PATCHES["unittest.runner"] = patch_unittest
