package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.testing.Answer;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The barest MCP client, so that a timing holds as little as possible but the server's work. Replies are checked afterwards. */
final class Wire implements AutoCloseable {
    private static final JsonMapper JSON = JsonMapper.builder().build();

    private final Process process;
    private final BufferedReader replies;
    private int nextId = 1;

    Wire(ProcessBuilder server) throws IOException {
        process = server.redirectError(ProcessBuilder.Redirect.DISCARD).start();
        replies = process.inputReader(UTF_8);
        exchange("""
                {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18",\
                "capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}
                """.getBytes(UTF_8));
        send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n".getBytes(UTF_8));
    }

    byte[] request(String method, Map<String, ?> params) {
        return (JSON.writeValueAsString(Map.of("jsonrpc", "2.0", "id", nextId++, "method", method, "params", params))
                        + "\n")
                .getBytes(UTF_8);
    }

    byte[] call(String tool, Map<String, ?> arguments) {
        return request("tools/call", Map.of("name", tool, "arguments", arguments));
    }

    void send(byte[] lines) throws IOException {
        process.getOutputStream().write(lines);
        process.getOutputStream().flush();
    }

    String receive() throws IOException {
        return Objects.requireNonNull(replies.readLine(), "The server has ended");
    }

    String exchange(byte[] request) throws IOException {
        send(request);
        return receive();
    }

    /** The milliseconds that a call takes, if its answer holds the expected text. */
    double time(byte[] request, String expected) throws IOException {
        long start = System.nanoTime();
        String reply = exchange(request);
        double millis = millisSince(start);
        if (!reply.contains(expected)) {
            throw new AssertionError("No " + expected + " in " + reply.substring(0, Math.min(600, reply.length())));
        }
        return millis;
    }

    /** All the text of a tool's result, as a model would get it. */
    static String text(String reply) {
        return Answer.parse(reply)
                .at("/result/content")
                .valueStream()
                .map(part -> part.get("text").asString())
                .collect(Collectors.joining("\n"));
    }

    JsonNode tools() throws IOException {
        return Answer.parse(exchange(request("tools/list", Map.of()))).at("/result/tools");
    }

    List<String> commandLine() throws IOException {
        return commandLine(process.pid());
    }

    static List<String> commandLine(long pid) throws IOException {
        return List.of(Files.readString(Path.of("/proc/" + pid + "/cmdline")).split("\0"));
    }

    /** The time that all its threads have run for, which other programs' load hardly changes. */
    double processorMillis() {
        return (double) process.info().totalCpuDuration().orElseThrow().toMillis();
    }

    /** A line of Linux's /proc status, such as VmHWM for the peak. */
    double mebibytes(String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                .sum();
    }

    static double millisSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e6;
    }

    interface Timing {
        double millis() throws IOException;
    }

    static double median(int times, Timing timing) throws IOException {
        List<Double> values = new ArrayList<>();
        while (values.size() < times) {
            values.add(timing.millis());
        }
        return median(values);
    }

    static double median(Collection<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
