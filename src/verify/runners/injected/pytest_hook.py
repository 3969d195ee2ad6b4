# Becomes part of sitecustomize.py.
# Under xdist this runs in the controller only, which gets reports but no exceptions.
import os

from sitecustomize import PATCHES, Log, from_root, quietly, without_addresses


class Plugin(object):
    def __init__(self, log, config):
        self.log, self.config = log, config
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.files, self.failed, self.started = {}, set(), set()
        self.failures, self.session = 0, None

    def record(self, nodeid, status, message=None):
        name, separator, rest = nodeid.partition("::")
        if name not in self.files:
            file = os.path.join(self.root, name)
            self.files[name] = from_root(file) if os.path.isfile(file) else None
        file = self.files[name]
        id = without_addresses((file or name) + separator + rest) or "pytest"
        self.log.result(id, id, file, status, message)

    def fail(self, nodeid, report, status):
        crash = getattr(getattr(report.longrepr, "reprcrash", None), "message", "")
        if crash.startswith(("ImportError", "ModuleNotFoundError", "SyntaxError", "IndentationError")):
            status = "not_loaded"
        elif "UNEXPECTED EXCEPTION: ImportError" in str(report.longrepr):
            status = "not_loaded"
        elif "UNEXPECTED EXCEPTION: ModuleNotFoundError" in str(report.longrepr):
            status = "not_loaded"
        self.failed.add(nodeid)
        self.record(nodeid, status, crash[:2000] or str(report.longrepr)[-2000:])

    def pytest_sessionstart(self, session):
        self.session = session

    def pytest_collectreport(self, report):
        quietly(self.on_collected)(report)

    def on_collected(self, report):
        if report.failed:
            self.failures += 1
            self.fail(report.nodeid, report, "not_loaded")
        elif report.skipped:
            self.record(report.nodeid, "skipped")

    def pytest_runtest_logstart(self, nodeid):
        self.started.add(nodeid)
        if nodeid not in self.failed:
            quietly(self.record)(nodeid, "unfinished", "The process ended during this test.")

    def pytest_runtest_logreport(self, report):
        quietly(self.on_report)(report)

    def on_report(self, report):
        is_subtest = hasattr(report, "context")
        if report.failed:
            self.failures += 1
            status = "failed" if report.when == "call" else "unfinished"
            if is_subtest:
                self.fail("%s %s" % (report.nodeid, report.head_line.partition(" ")[2]), report, status)
            if report.nodeid not in self.failed or report.when == "teardown":
                self.fail(report.nodeid, report, status)
        elif is_subtest or report.nodeid in self.failed:
            pass
        elif report.skipped:
            self.record(report.nodeid, "skipped")
        elif report.passed and report.when == "call":
            self.record(report.nodeid, "passed")

    @quietly
    def end(self):
        session = self.session
        if session is None:
            return self.log.end(False)
        code = int(session.exitstatus)
        # A coverage threshold counts as one more failure. A run of a few files cannot be expected to reach it.
        is_partial = all(".py" in str(argument) for argument in self.config.args)
        has_other_failure = code == 1 and session.testsfailed > self.failures and not is_partial
        if has_other_failure or code == 3 or (code in (1, 2) and not self.failed):
            self.record("", "unfinished", "pytest failed outside any test, with exit code %d." % code)
        has_stopped = session.shouldfail or session.shouldstop
        is_complete = 0 < session.testscollected <= len(self.started)
        self.log.end(code in (2, 3, 4) or (has_stopped and not is_complete))


def patch_pytest(module):
    prepare = module._prepareconfig

    def _prepareconfig(*args, **kwargs):
        __tracebackhide__ = True
        log = Log.start()
        if not log:
            return prepare(*args, **kwargs)
        try:
            config = prepare(*args, **kwargs)
        except BaseException as error:
            if type(error).__name__ == "ConftestImportFailure":
                file = quietly(from_root)(error.path) or "conftest.py"
                log.result(file, file, file, "not_loaded", quietly(str)(error))
            log.end(True)
            raise
        quietly(register)(log, config)
        return config

    def register(log, config):
        plugin = Plugin(log, config)
        config.add_cleanup(plugin.end)
        config.pluginmanager.register(plugin)

    module._prepareconfig = _prepareconfig


PATCHES["_pytest.config"] = patch_pytest
