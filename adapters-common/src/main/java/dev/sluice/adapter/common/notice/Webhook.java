package dev.sluice.adapter.common.notice;

import dev.sluice.application.port.out.Announcer;
import dev.sluice.application.port.out.Log;
import dev.sluice.domain.secret.Secret;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Links to a server's console, and posts in the form that Slack's incoming webhooks take.
 *
 * @param url null to post nothing
 */
public record Webhook(Supplier<URI> origin, @Nullable Secret url, Json json, Log log) implements Announcer {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    @Override
    public String linkTo(String ticket) {
        return origin.get() + "/approvals/" + ticket;
    }

    @Override
    public void post(String text) {
        Secret target = url;
        if (target != null) {
            Thread.startVirtualThread(() -> send(target, text));
        }
    }

    private void send(Secret target, String text) {
        // A name such as <!channel> would call everyone, and @all does in chats that copy the form.
        String plain = text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("(?<!\\w)@", "(at)");
        String body = json.write(new Fields()
                .put("text", plain)
                .put("mrkdwn", false)
                .put("unfurl_links", false)
                .build());
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        try {
            HttpRequest request = HttpRequest.newBuilder(URI.create(target.reveal()))
                    .timeout(PATIENCE)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(body))
                    .build();
            int status = client.send(request, HttpResponse.BodyHandlers.ofInputStream())
                    .statusCode();
            if (status / 100 != 2) {
                warn("it answered " + status);
            }
        } catch (IOException | IllegalArgumentException | InterruptedException e) {
            // Its message may quote the URL, which is a credential.
            warn(e.getClass().getSimpleName());
        } finally {
            client.shutdownNow();
        }
    }

    private void warn(String cause) {
        log.warn("notify_url was not told of a waiting write (" + cause + "). The model has the link.");
    }
}
