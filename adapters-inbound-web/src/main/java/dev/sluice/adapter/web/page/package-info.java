/** The pages. Each is a record whose methods a Mustache template of the same name reads. Every value is escaped. */
@NullMarked
package dev.sluice.adapter.web.page;

import org.jspecify.annotations.NullMarked;
