package dev.sluice.adapter.web.page;

/** What goes inside the {@link Frame}. Its template is the resource that has its name. */
public interface Page {
    String title();
}
