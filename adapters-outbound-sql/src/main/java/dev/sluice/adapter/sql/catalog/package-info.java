/** Each SQL engine's catalog: what names resolve to, and the structure that db_schema shows. */
@NullMarked
package dev.sluice.adapter.sql.catalog;

import org.jspecify.annotations.NullMarked;
