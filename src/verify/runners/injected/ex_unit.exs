# One more formatter beside ExUnit's own. It is a default only, so a project that names its formatters keeps just those.
defmodule PatchbayFormatter do
  use GenServer

  @folder __DIR__

  def init(_options) do
    name = "exunit.#{System.pid()}.#{System.unique_integer([:positive])}.jsonl"
    # A formatter that fails would take the tests with it, so without the file nothing is written.
    file = with {:ok, file} <- File.open(Path.join(@folder, name), [:write, :binary]), do: file
    System.put_env("PATCHBAY_IN_TEST", "1")
    write(file, kind: "start", pid: String.to_integer(System.pid()), parent: 0, cwd: File.cwd!())
    {:ok, %{file: file, exit_code: 0, stopped_early: false}}
  end

  def handle_cast(event, run) do
    {:noreply, on_event(event, run)}
  rescue
    _ -> {:noreply, %{run | stopped_early: true}}
  end

  defp on_event({:test_finished, test}, run) do
    title = String.replace_prefix(to_string(test.name), "test ", "")
    record(run, test.tags.file, [inspect(test.module), title], outcome(test.state))
  end

  defp on_event(:max_failures_reached, run), do: %{run | stopped_early: true}

  # A failure after a module's tests, in what its setup_all left to do.
  defp on_event({:module_finished, %{state: {:failed, [failure | _]}} = module}, run) do
    record(run, Map.get(module, :file), [inspect(module.name)], {"unfinished", message(failure)})
  end

  defp on_event(event, run) when elem(event, 0) == :suite_finished do
    write(run.file, kind: "end", exitCode: run.exit_code, stoppedEarly: run.stopped_early)
    run
  end

  defp on_event(_event, run), do: run

  defp record(run, file, titles, {status, error}) do
    write(run.file, kind: "test", file: file, titles: titles, status: status, error: error)
    if error, do: %{run | exit_code: 2}, else: run
  end

  defp outcome(nil), do: {"passed", nil}
  defp outcome({:failed, [failure | _]}), do: {status(failure), message(failure)}
  defp outcome({:invalid, _module}), do: {"unfinished", "setup_all failed."}
  defp outcome(_skipped_or_excluded), do: {"skipped", nil}

  defp status({kind, reason, stack}) do
    in_setup? = fn frame -> is_atom(elem(frame, 1)) and to_string(elem(frame, 1)) =~ "__ex_unit_setup" end

    cond do
      missing_module?(Exception.normalize(kind, reason, stack)) -> "not_loaded"
      Enum.any?(stack, in_setup?) -> "unfinished"
      true -> "failed"
    end
  end

  defp missing_module?(%UndefinedFunctionError{module: module}), do: module != nil and not Code.ensure_loaded?(module)
  defp missing_module?(_reason), do: false

  defp message({kind, reason, stack}) do
    kind |> Exception.format_banner(reason, stack) |> String.slice(0, 4000) |> String.trim()
  end

  defp write(file, fields) when is_pid(file) do
    pairs = for {key, value} <- fields, value != nil, do: ~s("#{key}":#{json(value)})
    IO.binwrite(file, ["{", Enum.join(pairs, ","), "}\n"])
  end

  defp write(_error, _fields), do: :ok

  defp json(list) when is_list(list), do: "[" <> Enum.map_join(list, ",", &json/1) <> "]"
  defp json(text) when is_binary(text), do: ~s(") <> for(<<byte <- text>>, into: "", do: escaped(byte)) <> ~s(")
  defp json(other), do: to_string(other)

  defp escaped(byte) when byte < 32 or byte in [?", ?\\], do: "\\u00" <> Base.encode16(<<byte>>)
  defp escaped(byte), do: <<byte>>
end

Application.put_env(:ex_unit, :formatters, [ExUnit.CLIFormatter, PatchbayFormatter], persistent: true)
