package dev.sluice.adapter.web.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Fills a record's template. A name that the record lacks is an error, so that a warning cannot silently go missing. */
final class Templates {
    private static final Mustache.Compiler COMPILER = Mustache.compiler().strictSections(true);
    private static final Map<Class<?>, Template> COMPILED = new ConcurrentHashMap<>();

    private Templates() {}

    static String render(Object view) {
        return COMPILED.computeIfAbsent(view.getClass(), Templates::compile).execute(view);
    }

    private static Template compile(Class<?> type) {
        try (InputStream in = Objects.requireNonNull(type.getResourceAsStream(type.getSimpleName() + ".html"))) {
            return COMPILER.compile(new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
