package dev.sluice.adapter.web.page;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What surrounds every page. Its body is the only value that any template leaves unescaped. */
public record Frame(Page page, @Nullable Viewer viewer, String path) {
    record Tab(String label, String path, String current) {}

    public String html() {
        return Templates.render(this);
    }

    public String body() {
        return Templates.render(page);
    }

    public List<Tab> tabs() {
        return List.of(tab("Approvals", "/approvals"), tab("History", "/history"), tab("Connections", "/connections"));
    }

    private Tab tab(String label, String start) {
        return new Tab(label, start, path.startsWith(start) ? "page" : "false");
    }
}
