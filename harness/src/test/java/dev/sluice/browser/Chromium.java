package dev.sluice.browser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.LocalServer;
import dev.sluice.testing.Programs;
import dev.sluice.testing.SharedServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A headless Chromium, driven by WebDriver. It is worked by the keyboard alone. */
final class Chromium implements AutoCloseable {
    static final String TAB = "\uE004";
    static final String ENTER = "\uE007";

    private static final int MOST_TABS = 300;

    private final LocalServer driver = new LocalServer();
    private final Path photographs;
    private String session = "";

    Chromium(Path photographs) throws IOException {
        this.photographs = Files.createDirectories(photographs);
        driver.start(Programs.find("chromedriver"), "--port=" + driver.port());
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--hide-scrollbars",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"));
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        Map<String, Object> wanted =
                Map.of("goog:chromeOptions", Map.of("args", flags), "goog:loggingPrefs", Map.of("browser", "ALL"));
        session = "/"
                + send("", Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                        .required("sessionId")
                        .asString();
    }

    void open(String address) {
        send("/url", Map.of("url", address));
    }

    JsonNode evaluate(String expression) {
        return send("/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
    }

    String text() {
        return evaluate("document.body.innerText").asString();
    }

    void awaitText(String text) {
        Await.until("the page to say \"" + text + "\"", () -> text().contains(text));
    }

    /** Presses Tab until what has the focus, or its label, has this text. */
    Chromium tabTo(String text) {
        for (int presses = 0; presses < MOST_TABS; presses++) {
            type(TAB);
            String focused = evaluate("document.activeElement.matches('body') ? ''"
                            + " : (document.activeElement.labels?.[0] ?? document.activeElement).innerText")
                    .asString();
            if (focused.contains(text)) {
                return this;
            }
        }
        throw new AssertionError("The keyboard does not reach \"" + text + "\" in:\n" + text());
    }

    void type(String keys) {
        List<Map<String, String>> strokes = new ArrayList<>();
        keys.codePoints().mapToObj(Character::toString).forEach(key -> {
            strokes.add(Map.of("type", "keyDown", "value", key));
            strokes.add(Map.of("type", "keyUp", "value", key));
        });
        send("/actions", Map.of("actions", List.of(Map.of("type", "key", "id", "keyboard", "actions", strokes))));
    }

    /** Also signs out of the provider. */
    void forgetCookies() {
        devTools("Network.clearBrowserCookies", Map.of());
    }

    /** Saves the whole page on a desk and a phone, in light and dark. It fails if the page is wider than the screen. */
    void photograph(String name) throws IOException {
        for (int width : List.of(390, 1200)) {
            resize(width, 640);
            assertThat(evaluate("document.documentElement.scrollWidth").asInt())
                    .as("the width of %s", name)
                    .isEqualTo(width);
            resize(width, evaluate("document.documentElement.scrollHeight").asInt());
            for (String scheme : List.of("dark", "light")) {
                devTools(
                        "Emulation.setEmulatedMedia",
                        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
                String png = devTools("Page.captureScreenshot", Map.of())
                        .required("data")
                        .asString();
                Files.write(
                        photographs.resolve(name + "-" + width + "-" + scheme + ".png"),
                        Base64.getDecoder().decode(png));
            }
        }
    }

    /** What scripts threw, and what the content policy blocked. */
    List<String> complaints() {
        return send("/se/log", Map.of("type", "browser"))
                .valueStream()
                .filter(entry -> entry.path("level").asString().equals("SEVERE"))
                .filter(entry -> !entry.path("source").asString().equals("network"))
                .map(entry -> entry.path("message").asString())
                .toList();
    }

    @Override
    public void close() {
        SharedServer.send(request("").DELETE());
        driver.close();
    }

    private void resize(int width, int height) {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    private JsonNode devTools(String command, Map<String, Object> parameters) {
        return send("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
    }

    private JsonNode send(String path, Map<String, Object> body) {
        HttpResponse<String> response = SharedServer.send(request(path)
                .POST(HttpRequest.BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(body))));
        if (response.statusCode() != 200) {
            throw new IllegalStateException(path + ": " + response.body());
        }
        return Answer.parse(response.body()).required("value");
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + driver.port() + "/session" + session + path));
    }
}
