package dev.sluice.adapter.document.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Walks a reply as it arrives, and copies out only as much of a value as could be shown. */
final class JsonStream {
    /** No reply is read beyond this, even to be skipped. */
    private static final long MOST_CHARS = 1L << 30;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            // The server accepts comments in a document, and returns it as it was stored.
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxDocumentLength(MOST_CHARS)
                    // Strings are streamed. Names, numbers and levels are held.
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Limits.MAX_STATEMENT_CHARS)
                    .maxNumberLength(Limits.MAX_STATEMENT_CHARS)
                    .maxNestingDepth(100_000)
                    .build())
            .build();

    private final InputStream body;
    private final JsonParser parser;
    private final Json json;
    private long bytesRead;

    JsonStream(InputStream body, Json json) {
        this.body = body;
        this.json = json;
        InputStream counted = new FilterInputStream(body) {
            @Override
            public int read(byte[] into, int offset, int wanted) throws IOException {
                int count = body.read(into, offset, wanted);
                if (count < 0) {
                    // Reading stops at the reply's last bracket, so this is a lost link, and not bad JSON.
                    throw new EOFException();
                }
                bytesRead += count;
                return count;
            }

            // Keeps the decoder from reading ahead. The HTTP client counts the body's end as available.
            @Override
            public int available() {
                return 0;
            }
        };
        this.parser = FACTORY.createParser(ObjectReadContext.empty(), new InputStreamReader(counted, UTF_8));
    }

    long bytesRead() {
        return bytesRead;
    }

    /** Steps into the object or array that this bracket opens. */
    void enter(char bracket) throws IOException {
        if (reading(this::valueStart) != (bracket == '{' ? JsonToken.START_OBJECT : JsonToken.START_ARRAY)) {
            throw SearchErrors.notTheServer();
        }
    }

    boolean isAtArray() {
        return parser.currentToken() == JsonToken.START_ARRAY;
    }

    /** Whether the object or array has another member. If not, steps out of it. */
    boolean hasNext() throws IOException {
        return !reading(parser::nextToken).isStructEnd();
    }

    /** The member's name. Its value comes next. */
    String key() throws IOException {
        String key = parser.currentName();
        var _ = reading(parser::nextToken);
        return key;
    }

    /** The next value's JSON, within the bounds of a {@link BoundedCopy}. */
    String text(int longest, int budget) throws IOException {
        return copy(longest, budget).text();
    }

    /** The next value's JSON, of which no part may be lost. */
    String wholeText(int most) throws IOException {
        BoundedCopy copy = copy(most, most);
        String text = copy.text();
        if (copy.isCut() || text.length() > most) {
            throw SearchErrors.tooLarge();
        }
        return text;
    }

    Value parse(String text) {
        try {
            return json.parse(text);
        } catch (Refusal malformed) {
            throw SearchErrors.notTheServer();
        }
    }

    /** Skips the next value, which may be the whole reply. */
    void skip() throws IOException {
        var _ = reading(this::valueStart);
        var _ = reading(parser::skipChildren);
    }

    /** Skips what is left of the object or array that was entered last, from the member that is next. */
    void leave() throws IOException {
        do {
            skip();
        } while (hasNext());
    }

    /** Reads to the end of the body, so that the connection can serve again. */
    void finish() throws IOException {
        var _ = body.skip(1 << 14);
    }

    private BoundedCopy copy(int longest, int budget) throws IOException {
        var _ = reading(this::valueStart);
        return reading(() -> new BoundedCopy(parser, longest, budget));
    }

    private JsonToken valueStart() {
        return parser.hasCurrentToken() ? parser.currentToken() : parser.nextToken();
    }

    /** The parser's own messages are dropped, since they could quote a stored value. */
    private static <T> T reading(Supplier<T> step) throws IOException {
        try {
            return step.get();
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (StreamConstraintsException e) {
            throw SearchErrors.tooLarge();
        } catch (JacksonException e) {
            throw SearchErrors.notTheServer();
        }
    }
}
