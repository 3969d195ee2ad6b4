import path from 'node:path';
import { expect, jest, test } from '@jest/globals';
import { projectFolder } from '../support/project-folder.js';
import { describeWith, program, TOOLS } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';

jest.setTimeout(300_000);

const dotnet = program('dotnet', [path.join(TOOLS, 'dotnet/lib/dotnet')]);
const env = {
  PATH: `${path.dirname(dotnet.path)}:${process.env.PATH}`,
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: '1',
  DOTNET_NOLOGO: '1',
};
// The project is its own small test framework, built from what the SDK has, so that no package is needed.
const FILES = {
  'nuget.config': `<configuration><packageSources><clear/></packageSources></configuration>`,
  'Shop.TestAdapter.csproj': `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <OutputType>Library</OutputType><GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles>
    <IsTestProject>true</IsTestProject><ImplicitUsings>true</ImplicitUsings><NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup>
    <Reference Include="$(MSBuildExtensionsPath)testhost.dll" />
    <Reference Include="$(MSBuildExtensionsPath)Microsoft.VisualStudio.TestPlatform.ObjectModel.dll" />
  </ItemGroup>
</Project>`,
  'Adapter.cs': `using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

[FileExtension(".dll"), DefaultExecutorUri(Id), ExtensionUri(Id)]
public class Adapter : ITestDiscoverer, ITestExecutor {
  const string Id = "executor://shop";
  public void DiscoverTests(IEnumerable<string> s, IDiscoveryContext c, IMessageLogger l, ITestCaseDiscoverySink k) {}
  public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle) {
    var filter = context.GetTestCaseFilter(["FullyQualifiedName"], _ => TestCaseProperties.FullyQualifiedName);
    var classes = GetType().Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests"));
    foreach (var method in classes.SelectMany(type => type.GetMethods()).Where(method => method.IsStatic)) {
      var test = new TestCase($"{method.DeclaringType}.{method.Name}", new Uri(Id), sources.First());
      if (filter?.MatchTestCase(test, _ => test.FullyQualifiedName) == false) continue;
      var result = new TestResult(test) { Outcome = method.Name == "Later" ? TestOutcome.Skipped : TestOutcome.Passed };
      try { method.Invoke(null, null); }
      catch (Exception error) { (result.Outcome, result.ErrorMessage) = (TestOutcome.Failed, error.InnerException.Message); }
      handle.RecordResult(result);
    }
  }
}`,
  'CartTests.cs': `namespace Shop;
public class CartTests {
  public static void Adds() {}
  public static void Later() {}
  public static void Wrong() => throw new Exception("expected 3");
}`,
  'TillTests.cs': 'namespace Shop; public class TillTests { public static void Opens() {} }',
  Makefile: 'test:\n\tdotnet test --no-build --logger "console;verbosity=quiet"\n',
};

describeWith([dotnet, program('make')], 'dotnet test', () => {
  test("names the tests, beside the project's own logger too, runs one class, and reads no old report", async () => {
    const root = projectFolder(FILES);
    const whole = await runCheckIn(root, 'dotnet test --disable-build-servers', { env });
    expect(statusesOf(whole)).toEqual({
      'CartTests.Adds': 'passed',
      'CartTests.Later': 'skipped',
      'CartTests.Wrong': 'failed',
      'TillTests.Opens': 'passed',
    });
    expect(whole.stoppedEarly).toBeUndefined();
    expect(whole.tests?.[2]).toMatchObject({ file: 'CartTests.cs', message: 'expected 3' });
    expect((await runCheckIn(root, 'make test', { env })).tests).toEqual(whole.tests);

    const focused = await runFocusedIn(root, { ...whole, command: 'dotnet test --no-build' }, ['TillTests.cs'], {
      env,
    });
    expect(focused.tests).toEqual(whole.tests?.slice(3));

    projectFolder({ 'TillTests.cs': 'class TillTests { Gone gone; }' }, root);
    const broken = await runCheckIn(root, whole.command, { env });
    expect([broken.problem, broken.tests]).toEqual(['not_loaded', undefined]);
  });
});
