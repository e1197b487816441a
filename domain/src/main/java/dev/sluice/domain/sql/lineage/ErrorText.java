package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.value.Value;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes quoted values out of a database's error, and leaves quoted names. */
final class ErrorText {
    private static final Pattern QUOTED = Pattern.compile("(?<![\\p{L}\\p{N}])(['\"])");
    private static final Pattern BEFORE_NAME = Pattern.compile(
            "(?i)(column|relation|constraint|table|key|index|field|near|schema|database|view|function|type|trigger|in|reference|window) $");
    private static final Pattern INCORRECT = Pattern.compile("Incorrect [\\w ]+: $");
    private static final int LONGEST_LEAD_IN = 12;

    private ErrorText() {}

    static String withoutValues(String message) {
        Matcher quote = QUOTED.matcher(message);
        for (int from = 0; quote.find(from); ) {
            int open = quote.start();
            if (!BEFORE_NAME
                    .matcher(message.substring(Math.max(0, open - LONGEST_LEAD_IN), open))
                    .find()) {
                // A value may hold quotes of its own, so all goes up to the server's last words.
                int tail = message.lastIndexOf(quote.group() + " for ");
                String lead = message.substring(0, open);
                boolean tailIsNames = tail > open
                        && (lead.endsWith("Duplicate entry ")
                                || (INCORRECT.matcher(lead).find() && message.startsWith("' for column ", tail)));
                return message.substring(0, open + 1)
                        + Value.MASK
                        + (tailIsNames ? message.substring(tail) : quote.group());
            }
            int close = message.indexOf(quote.group(), open + 1);
            from = close < 0 ? message.length() : close + 1;
        }
        return message;
    }
}
