package dev.sluice.adapter.web.page;

import org.jspecify.annotations.Nullable;

/**
 * The ways in that this console has.
 *
 * @param next the page that they were going to
 */
public record SignInPage(
        boolean byProvider,
        boolean byToken,
        String next,
        @Nullable String problem) implements Page {
    @Override
    public String title() {
        return "Sign in";
    }

    public String nextInQuery() {
        return Phrases.inUrl(next);
    }
}
