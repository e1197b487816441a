package dev.sluice.adapter.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.testing.SharedServer;
import java.net.HttpCookie;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A browser without scripts, behind a balancer that sends each request to another replica than the last. */
final class PlainBrowser {
    final Map<String, String> cookies = new HashMap<>();

    private final String origin;
    private final List<String> replicas;
    private int requests;

    PlainBrowser(String origin, List<String> replicas) {
        this.origin = origin;
        this.replicas = replicas;
    }

    HttpResponse<String> get(String path) {
        return send("GET", path, Map.of(), Map.of());
    }

    /** Sends a form as a page of the console would. */
    HttpResponse<String> post(String path, Map<String, String> form) {
        return send("POST", path, form, Map.of("Origin", origin));
    }

    String csrf() {
        return find("name=\"csrf\" value=\"([^\"]+)\"", get("/approvals").body());
    }

    HttpResponse<String> send(String method, String path, Map<String, String> form, Map<String, String> headers) {
        String body = form.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(replicas.get(requests++ % replicas.size()) + path))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .method(method, HttpRequest.BodyPublishers.ofString(method.equals("GET") ? "" : body));
        headers.forEach(request::header);
        cookies.forEach((name, value) -> request.header("Cookie", name + "=" + value));
        HttpResponse<String> response = SharedServer.send(request);
        for (String header : response.headers().allValues("Set-Cookie")) {
            HttpCookie cookie = HttpCookie.parse(header).getFirst();
            cookies.compute(cookie.getName(), (_, _) -> cookie.getValue().isEmpty() ? null : cookie.getValue());
        }
        return response;
    }

    static String location(HttpResponse<String> response) {
        return response.headers().firstValue("Location").orElseThrow(() -> new AssertionError(response.body()));
    }

    /** The first group of the first match. */
    static String find(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + pattern + " in " + text))
                .group(1);
    }
}
