package dev.sluice.bootstrap.setup;

import dev.sluice.bootstrap.terminal.Terminal;
import java.io.Console;
import java.io.Serial;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes each answer from its flag, or else asks on a terminal until the answer is sound. */
public record Questions(Terminal terminal) {

    /** Says why an answer will not do, without quoting it. */
    public static final class BadAnswer extends RuntimeException {
        @Serial
        private static final long serialVersionUID = 1;

        public BadAnswer(String message) {
            super(message, null, false, false);
        }
    }

    public boolean canAsk() {
        return terminal.console().isPresent();
    }

    /** With no flag and no terminal, the answer is the standard one. */
    public <T> T ask(@Nullable String flag, String question, String standard, Function<String, T> read) {
        String prompt = standard.isEmpty() ? question : question + " [" + standard + "]";
        return answer(flag, standard, read, console -> console.readLine("%s: ", prompt));
    }

    /** The same with no echo. */
    public <T> T askHidden(@Nullable String flag, String question, Function<String, T> read) {
        return answer(flag, "", read, console -> {
            char[] typed = console.readPassword("%s: ", question);
            return typed == null ? null : new String(typed);
        });
    }

    public boolean confirm(String question, boolean standard) {
        return ask(null, question + " (yes or no)", standard ? "yes" : "no", word -> switch (word.strip()
                .toLowerCase(Locale.ROOT)) {
            case "y", "yes" -> true;
            case "n", "no" -> false;
            default -> throw new BadAnswer("Answer yes or no.");
        });
    }

    private <T> T answer(
            @Nullable String flag,
            String standard,
            Function<String, T> read,
            Function<Console, @Nullable String> prompt) {
        if (flag != null || !canAsk()) {
            return read.apply(flag == null ? standard : flag);
        }
        while (true) {
            String typed = prompt.apply(terminal.console().orElseThrow());
            if (typed == null) {
                throw new BadAnswer("The input ended. Nothing was written.");
            }
            try {
                return read.apply(typed.isEmpty() ? standard : typed);
            } catch (BadAnswer e) {
                terminal.err().println(e.getMessage());
            }
        }
    }
}
