package dev.sluice.adapter.document.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * Walks a reply as it arrives, and copies out only as much of a value as could be shown. It finds where values start
 * and end; {@link Json} reads them.
 */
final class JsonStream {
    /** No reply is read beyond this, even to be skipped. */
    private static final long MOST_BYTES = 1L << 30;

    /** Leaves room for the levels that an answer puts around a value. */
    private static final int DEEPEST = Limits.MAX_NESTING - 20;

    /** What a string keeps once its value has spent its budget, so that later fields still show. */
    private static final int SHORT_STRING = 600;

    private static final byte[] MARKER = Value.CUT.getBytes(UTF_8);

    private final InputStream in;
    private final Json json;
    private final byte[] buffer = new byte[16 * 1024];
    private final ByteArrayOutputStream copy = new ByteArrayOutputStream();
    private int at;
    private int end;
    private long read;
    private boolean cut;

    JsonStream(InputStream in, Json json) {
        this.in = in;
        this.json = json;
    }

    long bytesRead() {
        return read;
    }

    /** Steps into the object or array that this bracket opens. */
    void enter(char bracket) throws IOException {
        if (peek() != bracket) {
            throw Errors.notTheServer();
        }
        at++;
    }

    /** Whether the object or array has another member. If not, steps out of it. */
    boolean hasNext() throws IOException {
        if (peek() == ',') {
            at++;
        }
        if (peek() == '}' || peek() == ']') {
            at++;
            return false;
        }
        return true;
    }

    String key() throws IOException {
        if (peek() != '"') {
            throw Errors.notTheServer();
        }
        copy.reset();
        string(SHORT_STRING);
        enter(':');
        String quoted = copy.toString(UTF_8);
        return quoted.contains("\\") && parse(quoted) instanceof Value.Text(String text)
                ? text
                : quoted.substring(1, quoted.length() - 1);
    }

    /**
     * The next value's JSON, with {@link Value#CUT} wherever a part is left out.
     *
     * @param longest the bytes kept of any one string or array
     * @param budget the bytes after which only a little of each remaining field is kept, up to as many again
     */
    String text(int longest, int budget) throws IOException {
        copy.reset();
        cut = false;
        value(longest, budget, 0);
        return copy.toString(UTF_8);
    }

    /** The next value's JSON, of which no part may be lost. */
    String wholeText(int most) throws IOException {
        String text = text(most, most);
        if (cut || copy.size() > most) {
            throw Errors.tooLarge();
        }
        return text;
    }

    Value parse(String text) {
        try {
            return json.parse(text);
        } catch (Refusal malformed) {
            // The parser's message could quote a stored value.
            throw Errors.notTheServer();
        }
    }

    void skip() throws IOException {
        skipOut(0);
    }

    /** Skips what is left of the object or array that was entered last. */
    void leave() throws IOException {
        skipOut(1);
    }

    /** Reads to the end of the body, so that the connection can serve again. */
    void finish() throws IOException {
        var _ = in.skip(buffer.length);
    }

    private void value(int longest, int budget, int depth) throws IOException {
        int first = peek();
        if (first == '"') {
            string(copy.size() > budget ? SHORT_STRING : longest);
        } else if (first != '{' && first != '[') {
            scalar(longest);
        } else if (depth == DEEPEST) {
            skip();
            marker();
        } else {
            members(first == '{', longest, budget, depth);
        }
    }

    private void members(boolean object, int longest, int budget, int depth) throws IOException {
        copy.write(buffer[at++]);
        int start = copy.size();
        while (hasNext()) {
            int used = copy.size() - start;
            if (used > 0) {
                copy.write(',');
            }
            if (copy.size() > 2 * budget || (!object && used > (copy.size() > budget ? SHORT_STRING : longest))) {
                leave();
                if (object) {
                    marker();
                    copy.write(':');
                }
                marker();
                break;
            }
            if (object) {
                string(longest);
                enter(':');
                copy.write(':');
            }
            value(longest, budget, depth + 1);
        }
        copy.write(object ? '}' : ']');
    }

    private void string(int longest) throws IOException {
        enter('"');
        copy.write('"');
        int limit = copy.size() + longest;
        for (int c = next(); c != '"'; c = next()) {
            // A character of several bytes is kept whole, and so is an escape.
            if (copy.size() >= limit && (c & 0xC0) != 0x80) {
                at--;
                skipRestOfString();
                copy.writeBytes(MARKER);
                cut = true;
                break;
            }
            if (c == '\\') {
                int kind = next();
                copy.write(c);
                copy.write(kind);
                for (int digits = kind == 'u' ? 4 : 0; digits > 0; digits--) {
                    copy.write(next());
                }
            } else {
                copyPlainRun(limit - copy.size());
            }
        }
        copy.write('"');
    }

    /** Copies the byte just taken, and the plain ones after it that have arrived, up to this many in all. */
    private void copyPlainRun(int most) {
        int from = at - 1;
        int stop = from + Math.min(most, end - from);
        while (at < stop && buffer[at] != '"' && buffer[at] != '\\') {
            at++;
        }
        copy.write(buffer, from, at - from);
    }

    /** Takes a number, {@code true}, {@code false} or {@code null}, keeping it only if it is short enough. */
    private void scalar(int longest) throws IOException {
        int left = longest;
        int c = next();
        do {
            if (left-- == 0) {
                throw Errors.tooLarge();
            }
            copy.write(c);
            c = next();
        } while (!endsScalar(c));
        at--;
    }

    private void marker() {
        copy.write('"');
        copy.writeBytes(MARKER);
        copy.write('"');
        cut = true;
    }

    private void skipOut(int levels) throws IOException {
        int depth = levels;
        do {
            int c = peek();
            at++;
            switch (c) {
                case '"' -> skipRestOfString();
                case '{', '[' -> depth++;
                case '}', ']' -> depth--;
                case ',', ':' -> {}
                default -> {
                    while (!endsScalar(c)) {
                        c = next();
                    }
                    at--;
                }
            }
        } while (depth > 0);
    }

    private void skipRestOfString() throws IOException {
        for (int c = next(); c != '"'; c = next()) {
            if (c == '\\') {
                var _ = next();
            }
        }
    }

    private static boolean endsScalar(int c) {
        return c == ',' || c == '}' || c == ']' || c == '/' || c <= ' ';
    }

    /** The next byte that matters. The server accepts comments in a document, and returns it as it was stored. */
    private int peek() throws IOException {
        while (true) {
            int c = next();
            if (c == '/') {
                skipComment(next() == '*');
            } else if (c > ' ') {
                at--;
                return c;
            }
        }
    }

    private void skipComment(boolean block) throws IOException {
        int last = 0;
        for (int c = next(); block ? last != '*' || c != '/' : c != '\n' && c != '\r'; c = next()) {
            last = c;
        }
    }

    private int next() throws IOException {
        if (at == end) {
            fill();
        }
        return buffer[at++] & 0xFF;
    }

    private void fill() throws IOException {
        if (read > MOST_BYTES) {
            throw Errors.tooLarge();
        }
        end = in.read(buffer);
        if (end < 0) {
            throw new EOFException();
        }
        at = 0;
        read += end;
    }
}
